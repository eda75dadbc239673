<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-betadesk">
    <comment>BetaDesk study</comment>
    <icon name="betadesk"/>
    <glob pattern="*.betadesk"/>
  </mime-type>
</mime-info>

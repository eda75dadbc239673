; Installs for the current user only, so it needs no administrator. build_windows.py gives the definitions.
Target ${TARGET}
!include MUI2.nsh
!include FileFunc.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\BetaDesk"
!define STUDY_TYPE "BetaDesk.Study"

Name "BetaDesk"
OutFile "${INSTALLER}"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\BetaDesk"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" "InstallLocation"
SetCompressor /SOLID lzma
SetCompressorDictSize 64
BrandingText "BetaDesk ${VERSION}"

!ifdef SIGNING
  !uninstfinalize '"${PYTHON}" "${SIGNING}" "%1"' = 0
!endif

VIProductVersion "${VERSION}.0"
VIAddVersionKey "ProductName" "BetaDesk"
VIAddVersionKey "FileDescription" "BetaDesk setup"
VIAddVersionKey "FileVersion" "${VERSION}"
VIAddVersionKey "ProductVersion" "${VERSION}"
VIAddVersionKey "LegalCopyright" "See Help > About BetaDesk"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\BetaDesk.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing.
!macro WAIT_UNTIL_CLOSED
  ${DoWhile} ${FileExists} "$INSTDIR\BetaDesk.exe"
    ClearErrors
    FileOpen $0 "$INSTDIR\BetaDesk.exe" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "Close BetaDesk first, then click Retry." /SD IDCANCEL IDCANCEL`
      Abort
    ${EndIf}
  ${Loop}
!macroend

!macro TELL_THE_SHELL
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro WAIT_UNTIL_CLOSED
  ; An older version removes its own files, so that none goes stale.
  ${If} ${FileExists} "$INSTDIR\Uninstall.exe"
    ExecWait '"$INSTDIR\Uninstall.exe" /S _?=$INSTDIR'
  ${EndIf}
  SetOutPath "$INSTDIR"
  File /r "${PROGRAM}"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  CreateShortcut "$SMPROGRAMS\BetaDesk.lnk" "$INSTDIR\BetaDesk.exe"

  WriteRegStr HKCU "Software\Classes\.betadesk" "" "${STUDY_TYPE}"
  WriteRegStr HKCU "Software\Classes\${STUDY_TYPE}" "" "BetaDesk study"
  WriteRegStr HKCU "Software\Classes\${STUDY_TYPE}\DefaultIcon" "" "$INSTDIR\BetaDesk.exe,0"
  WriteRegStr HKCU "Software\Classes\${STUDY_TYPE}\shell\open\command" "" '"$INSTDIR\BetaDesk.exe" "%1"'
  !insertmacro TELL_THE_SHELL

  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayName" "BetaDesk"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayIcon" "$INSTDIR\BetaDesk.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "Publisher" "BetaDesk"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoRepair" 1
  ${GetSize} "$INSTDIR" "/S=0K" $0 $1 $2
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "EstimatedSize" $0
SectionEnd

Section Uninstall
  !insertmacro WAIT_UNTIL_CLOSED
  !include "${REMOVALS}"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\BetaDesk.lnk"
  DeleteRegKey HKCU "Software\Classes\.betadesk"
  DeleteRegKey HKCU "Software\Classes\${STUDY_TYPE}"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  !insertmacro TELL_THE_SHELL
SectionEnd

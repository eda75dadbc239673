"""The same question for whole arrays of counts at once: far quicker than one by one, with a few digits fewer."""

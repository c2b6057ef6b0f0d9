"""Everything that users type or load, turned into exact values. Nothing here runs their text."""

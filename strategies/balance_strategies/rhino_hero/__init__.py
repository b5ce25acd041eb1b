"""The strategies of Rhino Hero. None sees another hand."""

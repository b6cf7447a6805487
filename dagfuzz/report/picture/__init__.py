"""Pictures of a trace: `panels` picks what to show, `layout` places it, `svg` and `dot` draw it."""

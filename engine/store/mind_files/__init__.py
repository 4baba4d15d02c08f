"""The files that residents write and people may edit: memory.md, goals.md and diary.md."""

"""Pictures that follow their controls. Nothing here knows any statistics."""

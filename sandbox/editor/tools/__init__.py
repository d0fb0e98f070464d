"""The editor's mouse tools, each behind the one interface in `tool`."""

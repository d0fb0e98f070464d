"""report.html: one file that needs no network, to send to a teammate."""

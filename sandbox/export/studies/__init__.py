"""The pictures, tables and pages that studies write."""

"""3D scenes: their files, the floor that can be walked in them, and the flat drawing that is made of it."""

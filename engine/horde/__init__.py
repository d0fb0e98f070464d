"""The survivors and the infected under the Director, as bodies on pymunk."""

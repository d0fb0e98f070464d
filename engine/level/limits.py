"""How large a level may be. Each limit is far above real levels, and is checked before any work starts."""

MOST_FILE_BYTES = 8_000_000
MOST_SIZE = 10_000  # m, of either side
MOST_COORDINATE = 100_000  # m from the origin; walls may stick out
MOST_VALUE = 1_000_000_000  # of health, damage, speeds, angles and times
LEAST_SPEED = 0.001  # m/s, of the player, so that the ticks of any walk fit a whole number
MOST_DIRECTOR_VALUE = 10_000  # of its times, distances and sizes
MOST_ACTOR_SPEED = 20  # m/s
MOST_WALLS = 20_000
MOST_ZONES = 10_000
MOST_CORNERS = 10_000  # of one ring of a polygon
MOST_CORNERS_IN_ALL = 100_000  # of all walls and zones
MOST_CROSSINGS = 100_000  # of the sides of walls, or of zones; each may be a corner once they are merged
MOST_ENEMIES = 2_000
MOST_FINDERS = 200  # enemies with `finds_bodies`
MOST_PACKS = 2_000
MOST_FACTS = 500  # items and doors, and the enemies and alerts that conditions name
MOST_PASSAGES = 500
MOST_CHANGING = 500  # walls and zones with `when`
MOST_TERMS = 500  # of one condition
MOST_LOOT_SPOTS = 2_000
MOST_TILES = 200_000  # of the navigation mesh
MOST_PATROL_STEPS = 10_000
MOST_CELLS = 16_000_000
MOST_TICKS = 1_000_000
MOST_MEMORY = 4_000_000_000  # bytes, as estimated

"""Every tolerance of the rules and the geometry, with its unit and its reason."""

# From the rules of play.
EYE_GAP = 0.01  # m of each sight line that walls do not block, so that a camera can sit on a wall
ARMS_REACH = 0.25  # m beyond the player's radius from which a thing can be used
TAKEDOWN_REACH = 0.5  # m beyond an enemy's radius
NEAR_ENOUGH = 1.0  # m from the place that a detour is to
THROW_TIME = 0.5  # s
SNEAK_SLACK = 1e-4  # m by which a tick's stride may pass a sneaking one
METER_SLACK = 1e-9  # within which a meter is full, or has reached `curious`
TICK_SLACK = 1e-6  # ticks by which a time may pass a whole number of them, and not be rounded up
LEAST_HEALTH = 1e-6  # a player left with no more than this has tied, and a tie goes to the enemy
HALF_TURN_SLACK = 1e-6  # degrees within which a turn counts as a half turn, and goes clockwise

# Room for floating point, far below anything a level can express.
GRAZE = 1e-9  # m within which a line touches a wall, so that rounding opens no gap at a corner
CONTACT = 1e-7  # m that a disc may overlap a wall, so that it fits a doorway of exactly its width
INSTANT = 1e-9  # s within which two times are one, since 3 × 0.1 is not 0.3
TINY = 1e-30  # keeps a division by a zero length finite

"""QQ, through NoneBot and OneBot v11."""

BUBBLE_WAIT_SECONDS = 3  # People here type a name first, and what they have to say after it.

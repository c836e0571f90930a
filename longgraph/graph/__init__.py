"""Message passing over edge lists."""

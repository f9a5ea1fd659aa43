"""All that a person at a terminal touches: commands, prompt and screen."""

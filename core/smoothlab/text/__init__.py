"""From files and strings to sentences, tokens and word ids."""

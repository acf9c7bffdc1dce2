"""The version of what is stored."""

FORMAT_VERSION = 1

"""Generating the repository's schemas/, which describes a store to readers in any language."""

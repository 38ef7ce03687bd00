//! Colours for Python source.

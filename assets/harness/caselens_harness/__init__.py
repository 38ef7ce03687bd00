"""Watches an evaluator from inside its own process, and tells the judge in notes among its output.

Every run starts this code from source, so the modules that a real run needs import little: not even `typing`.
"""

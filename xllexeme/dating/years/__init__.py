"""The default method, which follows each word's rate through the years and gives calibrated intervals.

The fields of its dataclasses name the arrays in a model's file, so they must keep their names.
"""

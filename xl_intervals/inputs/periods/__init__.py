"""Periods such as FY24 Q1, 202405 or Jan. Each is a year and a place in that year, and is modelled as a time.

`spellings` reads the two from a cell, and `units` turns them into a time and back. `evidence` decides whether a column
holds periods, and gives a `column.Periods`, which reads its scenarios and writes its answers. `names` judges one cell.
"""

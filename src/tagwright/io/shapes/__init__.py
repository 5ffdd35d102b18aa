"""Shapes make examples of rows, whatever their container. Each claims only the columns that it recognises."""

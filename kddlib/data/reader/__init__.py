"""From a file to a table: sources give rows, the layout finds the data, columns read the cells."""

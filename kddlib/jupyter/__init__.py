"""The Jupyter host: the only code that imports IPython, ipywidgets, anywidget or matplotlib."""

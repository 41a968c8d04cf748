"""The Python that runs in Pyodide: in the visitor's browser, and under Node during a build."""

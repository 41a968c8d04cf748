"""The descent explorer's three panels, built in each of the usual ways. Runs in the kernel."""

import ipywidgets as widgets
import numpy as np
from IPython.display import display

x, y = np.array([1.0, 3, 5, 7]), np.array([4.0, 10, 14, 16])
X, ENDS = np.column_stack([x, np.ones(4)]), np.array([0.0, 9])
LIMITS = [((0, 9), (-2, 22)), ((-1.8, 4.8), (-1, 5.5)), ((0, 6.5), (-1, 3))]
TURN = np.linspace(0, 2 * np.pi, 65)
CIRCLE = np.column_stack([np.cos(TURN), np.sin(TURN)]) @ np.linalg.inv([[x.std(), 4], [0, 1]])
CONTOURS = [((2, 3) + 11.9 * 2.0**k * CIRCLE).T for k in range(-5, 2)]


def curves(eta, step):
    """The fitted line, the path and the loss curve, each as (x, y)."""
    path = [np.zeros(2)]
    for _ in range(step):
        path.append(path[-1] - eta * 2 * X.T @ (X @ path[-1] - y) / 4)
    path = np.array(path)
    loss = ((path @ X.T - y) ** 2).mean(axis=1)
    w, b = path[-1]
    return (ENDS, w * ENDS + b), path.T, (np.log1p(np.arange(step + 1)), np.log10(loss))


def sliders():
    # η stays below divergence, so that every move gives the peer a new picture.
    eta = widgets.FloatLogSlider(0.02, min=-4, max=-1.35, step=0.01, description="η")
    return eta, widgets.IntSlider(60, min=0, max=500, description="step")


def follow(picture, update):
    eta, step = sliders()
    for slider in (eta, step):
        slider.observe(lambda _: update(curves(eta.value, step.value)), "value")
    update(curves(eta.value, step.value))
    display(widgets.VBox([eta, step, picture]))


def matplotlib_scene():
    import matplotlib.pyplot as plt

    with plt.ioff():
        figure, panels = plt.subplots(1, 3, figsize=(9, 3.4), dpi=100)
    panels[0].plot(x, y, "o")
    for contour in CONTOURS:
        panels[1].plot(*contour, color="silver")
    for panel, (across, up) in zip(panels, LIMITS, strict=True):
        panel.set(xlim=across, ylim=up)
    lines = [panel.plot([], [])[0] for panel in panels]

    def update(data):
        for line, curve in zip(lines, data, strict=True):
            line.set_data(*curve)

    return figure, update


def interact():
    figure, update = matplotlib_scene()

    def redraw(eta, step):
        update(curves(eta, step))
        display(figure)

    eta, step = sliders()
    widgets.interact(redraw, eta=eta, step=step)


def ipympl():
    import matplotlib

    matplotlib.use("module://ipympl.backend_nbagg")
    figure, update = matplotlib_scene()
    follow(figure.canvas, lambda data: (update(data), figure.canvas.draw_idle()))


def plotly():
    import plotly.graph_objects as go
    from plotly.subplots import make_subplots

    figure = go.FigureWidget(make_subplots(1, 3))
    figure.update_layout(width=840, height=340, showlegend=False)
    figure.add_scatter(x=x, y=y, mode="markers", row=1, col=1)
    for across, up in CONTOURS:
        figure.add_scatter(x=across, y=up, mode="lines", row=1, col=2)
    for column, (across, up) in enumerate(LIMITS, 1):
        figure.add_scatter(mode="lines", row=1, col=column)
        figure.update_xaxes(range=across, col=column).update_yaxes(range=up, col=column)

    def update(data):
        with figure.batch_update():
            for trace, (across, up) in zip(figure.data[-3:], data, strict=True):
                trace.x, trace.y = across, up

    follow(figure, update)


def bqplot():
    import bqplot as bq

    figures, lines = [], []
    for column, (across, up) in enumerate(LIMITS):
        scales = {
            name: bq.LinearScale(min=low, max=high)
            for name, (low, high) in [("x", across), ("y", up)]
        }
        still = [[bq.Scatter(x=x, y=y, scales=scales)], [], []][column]
        if column == 1:
            contours = np.array(CONTOURS)
            still = [bq.Lines(x=contours[:, 0], y=contours[:, 1], scales=scales)]
        lines.append(bq.Lines(scales=scales))
        axes = [bq.Axis(scale=scales["x"]), bq.Axis(scale=scales["y"], orientation="vertical")]
        size = widgets.Layout(width="280px", height="340px")
        figures.append(bq.Figure(marks=[*still, lines[-1]], axes=axes, layout=size))

    def update(data):
        for line, (across, up) in zip(lines, data, strict=True):
            with line.hold_sync():
                line.x, line.y = across, up

    follow(widgets.HBox(figures), update)

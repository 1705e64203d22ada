def moved(frame, **values):
    for name, value in values.items():
        control = frame.controls[name]
        getattr(control, "slider", control).value = value
    assert frame.error is None
    return frame

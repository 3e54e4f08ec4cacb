def label(number):
    return f"No. {number:04}"

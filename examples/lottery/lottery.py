from counting import factorial


def draws(balls):
    """In how many orders the balls can be drawn."""
    return factorial(balls)

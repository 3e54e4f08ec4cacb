"""Writes orders.py: 2,000 lines, with one slow function at lines 1001-1007."""

from pathlib import Path

HEAD = '''"""Order handling, as it has grown."""

CURRENCY = "EUR"
MINIMUM_FEE = 50
FREE_ABOVE = 10_000
MAXIMUM_ITEMS = 500


'''

FEE = '''def shipping_fee_{zone}(cents):
    """The fee for zone {zone}, in cents."""
    if cents >= FREE_ABOVE:
        return 0
    fee = cents * {zone} // 1000
    return max(fee, MINIMUM_FEE)


'''

SLOW = '''def repeated_ids(ids):
    """The ids that occur more than once, in the order of their first occurrence."""
    repeated = []
    for order_id in ids:
        if ids.count(order_id) > 1 and order_id not in repeated:
            repeated.append(order_id)
    return repeated


'''

TAIL = '''def total(prices):
    """The sum of an order's prices, in cents."""
    if len(prices) > MAXIMUM_ITEMS:
        raise ValueError("too many items")
    if any(price < 0 for price in prices):
        raise ValueError("a negative price")
    return sum(prices)
'''


def fees(zones):
    return "".join(FEE.format(zone=zone) for zone in zones)


Path("orders.py").write_text(HEAD + fees(range(1, 125)) + SLOW + fees(range(125, 248)) + TAIL)

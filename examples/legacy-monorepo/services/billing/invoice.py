def cents(price):
    try:
        return int(float(price) * 100)
    except:
        return 0

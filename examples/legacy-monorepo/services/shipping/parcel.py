def grams(label):
    try:
        return int(label.removesuffix("g"))
    except:
        return None

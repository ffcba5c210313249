def pintaTablero(reinas):
    for c in reinas:
        print("." * c + "*" + "." * (len(reinas) - c - 1))
def hayConflicto(pila):
    import numpy

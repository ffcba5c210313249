hechas = 0


def disponibles(ocup: list[int], n: int = 8) -> list[int]:
    libres = list(range(n))
    k = len(ocup)
    for c in ocup:
        for atacada in (c, c + k, c - k):
            if atacada in libres:
                libres.remove(atacada)
        k -= 1
    return libres


def resolver(ocup: list[int], n: int = 8, pintar: bool = False) -> None:
    global hechas
    if len(ocup) < n:
        for c in disponibles(ocup, n):
            resolver(ocup + [c], n, pintar)
    else:
        hechas += 1
        print("Solucion", hechas, "".join(str(c) for c in ocup))
        if pintar:
            pintaTablero(ocup)


def pintaTablero(reinas: list[int]) -> None:
    for c in reinas:
        fila = ["."] * len(reinas)
        fila[c] = "*"
        print("".join(fila))


def primeraSolucion(ocup: list[int], n: int = 8) -> list[int] | None:
    if len(ocup) == n:
        return list(ocup)
    for c in disponibles(ocup, n):
        solucion = primeraSolucion(ocup + [c], n)
        if solucion is not None:
            return solucion
    return None

hechas = 0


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


def hayConflicto(pila: list[tuple[int, int]]) -> bool:
    fila, columna = pila[-1]
    for f, c in pila[:-1]:
        if c == columna or abs(columna - c) == fila - f:
            return True
    return False


def resolverPila(n: int) -> list[tuple[int, int]] | None:
    pila = [(1, 1)]
    filled = 0
    while True:
        if not hayConflicto(pila):
            filled += 1
            if filled == n:
                return pila
            pila.append((filled + 1, 1))
        else:
            while pila[-1][1] == n:
                pila.pop()
                filled -= 1
                if not pila:
                    return None
            fila, columna = pila[-1]
            pila[-1] = (fila, columna + 1)


def disponibles(ocup, n=8):
    libres = []
    for columna in range(n):
        segura = True
        for fila, c in enumerate(ocup):
            if columna == c or columna - c == len(ocup) - fila:
                segura = False
        if segura:
            libres.append(columna)
    return libres

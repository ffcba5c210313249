"""N reinas: coloca n reinas en un tablero de n x n sin que haya dos en la misma fila, columna o
diagonal.

La parte 1 busca con recursividad. Hay una reina por fila, así que una colocación es una lista:
ocup[i] es la columna de la reina de la fila i. Las filas y las columnas se cuentan desde 0.

La parte 2 busca con una pila de registros (fila, columna). En ella, las filas y las columnas se
cuentan desde 1.

Cada función debe dejar como estaba la lista que recibe. Usa solo la biblioteca estándar.
"""


def disponibles(ocup: list[int], n: int = 8) -> list[int]:
    """Devuelve, en orden ascendente, las columnas seguras para la reina de la fila siguiente.

    ocup[i] es la columna de la reina de la fila i. El tablero tiene n filas y n columnas, que
    se cuentan desde 0. Deja ocup como estaba.

    1. Empieza con todas las columnas, y llama k al número de reinas colocadas.
    2. Para cada columna ocupada c, desde la primera fila, tacha c, c + k y c - k.
    3. Después de cada reina, resta 1 a k.

    >>> disponibles([3, 5])
    [0, 2, 7]
    >>> disponibles([3, 5, 0, 4])
    [1, 6]
    >>> disponibles([1], 4)
    [3]
    """
    raise NotImplementedError  # Reemplaza esta línea por tu código.


def resolver(ocup: list[int], n: int = 8, pintar: bool = False) -> None:
    """Imprime, en orden ascendente, todas las soluciones que empiezan por ocup.

    Debe ser recursiva, por sí misma o mediante una función auxiliar. Deja ocup como estaba.

    1. Si aún faltan reinas, llama a resolver una vez por cada columna disponible, con esa
       columna añadida.
    2. Con las n reinas colocadas, cuenta la solución e imprime su línea: la palabra Solucion,
       su número (desde 1) y las columnas, sin espacios entre ellas. No imprimas nada más.
    3. Si pintar es True, dibuja debajo de cada línea su tablero.

    La numeración puede reiniciarse en cada llamada, o continuar de una llamada a la siguiente.

    >>> resolver([])  # doctest: +ELLIPSIS
    Solucion 1 04752613
    Solucion 2 05726314
    ...
    Solucion 92 73025164
    """
    raise NotImplementedError  # Reemplaza esta línea por tu código.


def pintaTablero(reinas: list[int]) -> None:
    """Imprime el tablero: len(reinas) filas de otros tantos caracteres, con un asterisco (*)
    para la reina y un punto (.) para el resto.

    reinas[i] es la columna de la reina de la fila i, contando desde 0. Deja la lista reinas
    como estaba.

    >>> pintaTablero([0, 4, 7, 5, 2, 6, 1, 3])
    *.......
    ....*...
    .......*
    .....*..
    ..*.....
    ......*.
    .*......
    ...*....
    """
    for c in reinas:
        print("." * c + "*" + "." * (len(reinas) - c - 1))
  # Reemplaza esta línea por tu código.


def primeraSolucion(ocup: list[int], n: int = 8) -> list[int] | None:
    """Devuelve la primera solución que imprimiría resolver, o None si no hay ninguna.

    Busca igual que resolver, pero detente en cuanto tengas una solución. Deja ocup como estaba.

    >>> primeraSolucion([])
    [0, 4, 7, 5, 2, 6, 1, 3]
    >>> primeraSolucion([], 4)
    [1, 3, 0, 2]
    >>> print(primeraSolucion([], 3))
    None
    """
    raise NotImplementedError  # Reemplaza esta línea por tu código.


def hayConflicto(pila: list[tuple[int, int]]) -> bool:
    """Devuelve True si a la reina de la cima de la pila la ataca alguna de las que tiene
    debajo, y False si no.

    pila es una lista de registros (fila, columna), con la cima al final. Las filas y las
    columnas se cuentan desde 1. Una reina ataca por su fila, su columna y sus dos diagonales.
    Deja pila como estaba.

    >>> hayConflicto([(1, 1), (2, 2)])
    True
    >>> hayConflicto([(1, 1), (2, 3)])
    False
    >>> hayConflicto([(1, 1)])
    False
    """
    raise NotImplementedError  # Reemplaza esta línea por tu código.


def resolverPila(n: int) -> list[tuple[int, int]] | None:
    """Devuelve la pila de la primera solución, o None si no hay ninguna (con n igual a 2 o 3).

    La búsqueda se hace con un bucle, sin recursividad. Cada elección es un registro (fila,
    columna) en una pila, y las filas y las columnas se cuentan desde 1. Un contador, Filled,
    guarda cuántas filas están resueltas.

    Apila (1, 1), empieza con Filled en 0 y repite, llamando a hayConflicto en cada posición que
    pruebes:

    1. Sin conflicto: suma 1 a Filled. Si llega a n, termina. Si no, apila la columna 1 de la
       fila siguiente.
    2. Con conflicto y con espacio a la derecha: mueve la reina de la cima una columna a la
       derecha.
    3. Con conflicto y sin espacio: desapila y resta 1 a Filled, hasta que la reina de la cima
       pueda moverse a la derecha; entonces muévela. Si la pila se vacía, no hay solución.

    Para n = 4, la cima pasa por (1,1) (2,1) (2,2) (2,3) (3,1) (3,2) (3,3) (3,4), vuelve atrás a
    (2,4), sigue con (3,1), y la búsqueda termina tras 26 intentos. El corrector automático ve
    este orden a través de tus llamadas a hayConflicto.

    >>> resolverPila(4)
    [(1, 2), (2, 4), (3, 1), (4, 3)]
    >>> print(resolverPila(3))
    None
    """
    raise NotImplementedError  # Reemplaza esta línea por tu código.


if __name__ == "__main__":
    print(disponibles([3, 5]))
    pintaTablero([0, 4, 7, 5, 2, 6, 1, 3])
    resolver([])
    print(primeraSolucion([]))
    print(resolverPila(8))

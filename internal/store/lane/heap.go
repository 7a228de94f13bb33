package lane

// Two heaps share this code. container/heap would box each item.

func siftUp[T any](heap []T, before func(a, b T) bool) {
	for i := len(heap) - 1; i > 0; {
		parent := (i - 1) / 2
		if !before(heap[i], heap[parent]) {
			return
		}
		heap[i], heap[parent] = heap[parent], heap[i]
		i = parent
	}
}

func siftDown[T any](heap []T, before func(a, b T) bool) {
	for i := 0; ; {
		child := 2*i + 1
		if child+1 < len(heap) && before(heap[child+1], heap[child]) {
			child++
		}
		if child >= len(heap) || !before(heap[child], heap[i]) {
			return
		}
		heap[i], heap[child] = heap[child], heap[i]
		i = child
	}
}

func removeTop[T any](heap []T, before func(a, b T) bool) []T {
	var zero T
	last := len(heap) - 1
	heap[0], heap[last] = heap[last], zero
	siftDown(heap[:last], before)
	return heap[:last]
}

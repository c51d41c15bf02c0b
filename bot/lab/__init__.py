"""The jobs that workers run: plain values in; numbers, words and a picture out."""

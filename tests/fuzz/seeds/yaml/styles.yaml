a: plain # c
b: 'it''s'
c: "x\u00e9\
  y"
d: |+
  one

e: >- # é
  two
  three
f: &x !!str v
g: *x
h:

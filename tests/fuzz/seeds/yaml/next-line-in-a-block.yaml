a: plain  "$u{00ey"
d: |#
 0one?WWWWWWIIformers::

id: Q49
status: draft
topic: Geometry
stem: How long is the third side?
image: ../pictures/triangle.svg
alt: A right-angled triangle whose shorter sides are 3 cm and 4 cm.
options: [5 cm, 6 cm, 7 cm, 12 cm]
key: A

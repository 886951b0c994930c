@tool
class_name FigureStyle
extends Resource
## A figure's build, clothes and hair. Scale the figure's parent for its height.

enum Hair { CROP, BOB, BUN, CURLS }

@export_group("Build")
## Scales the belly, and the limbs by a third as much.
@export_range(0.85, 1.5) var girth: float = 1.0
@export_range(0.85, 1.15) var shoulders: float = 1.0
@export_range(0.85, 1.15) var hips: float = 1.0

@export_group("Head")
@export var skin: Color = Color("e8b48f")
@export var eyes: Color = Color("6b4428")
@export var hair: Hair = Hair.CROP
@export var hair_color: Color = Color("4a3024")
@export var has_glasses: bool = false
@export var has_freckles: bool = false

@export_group("Clothes")
@export var top: Color = Color("4d80b8")
## Of the collar, the cuffs and the hem.
@export var trim: Color = Color("3c6696")
## Of a band round the chest.
@export var band: Color = Color("4d80b8")
## Where the sleeves end, as a share of the arm.
@export_range(0.4, 0.95) var sleeves: float = 0.95
@export var trousers: Color = Color("3b4254")
@export var shoes: Color = Color("f0ece4")

## The body's mesh and the face's, once a figure has built them. All of this style share them.
var meshes: Array[ArrayMesh] = []

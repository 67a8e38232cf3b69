"""Seeded random GLSL programs that have one right answer on every implementation.

Floats are whole numbers from -16 to 16, so no sum or product rounds. Nothing that GLSL leaves undefined happens,
and only statements and conditions have side effects, so the order of evaluation cannot matter.
"""

import random

VECTORS = {"float": "vec", "int": "ivec", "uint": "uvec", "bool": "bvec"}
# The type and the number of each composite's elements.
ELEMENTS = {f"{prefix}{size}": (scalar, size) for scalar, prefix in VECTORS.items() for size in (2, 3, 4)} | {
    "mat2": ("vec2", 2),
    "mat3": ("vec3", 3),
    "mat2x3": ("vec3", 2),
    "int[3]": ("int", 3),
    "float[6]": ("float", 6),
    "Pair[2]": ("Pair", 2),
}
MEMBERS = {"Pair": {"place": "vec2", "marks": "int[3]", "flag": "bool"}}
TYPES = [*VECTORS, *VECTORS, "float", "int", *ELEMENTS, *MEMBERS]

# {0} has the type of the result, and {float}, {vec3} and the like are any expression of that type.
FLOAT_RULES = [
    "wrap({0} + {0})",
    "wrap({0} - {0} * {0})",
    "wrap({0} * {float})",
    "floor({0} / 4.)",
    "ceil({0} * .5)",
    "trunc({0} / 2.)",
    "roundEven({0} * .5)",
    "(fract({0} / 8.) * 8.)",
    "(-{0})",
    "abs({0})",
    "sign({0})",
    "min({0}, {0})",
    "max({0}, {float})",
    "clamp({0}, -3., 5.)",
    "step({0}, {0})",
    "mix({0}, {0}, {bools})",
    "floor(mix({0}, {0}, .25))",
    "{type}(({ints} & 31) - 16)",
    "{type}({bools})",
    "wrap(faceforward({0}, {0}, {0}))",
    "wrap(reflect({0}, {0}))",
]
WHOLE_RULES = [
    *(f"({{0}} {operator} {{0}})" for operator in "+-*&|^"),
    "(~{0})",
    "({0} << ({int} & 31))",
    "({0} >> ({uints} & 31u))",
    "min({0}, {0})",
    "max({0}, {0})",
    "{type}({bools})",
    "{type}(bitCount({0}))",
    "{type}(findMSB({0}))",
    "{type}(findLSB({0}))",
    "bitfieldExtract({0}, {int} & 15, {int} & 15)",
    "bitfieldInsert({0}, {0}, {int} & 15, 5)",
    "bitfieldReverse({0})",
]
SCALAR_RULES = {
    "float": FLOAT_RULES,
    "int": [
        *WHOLE_RULES,
        "{type}({floats})",
        "{type}({uints})",
        "sign({0})",
        "abs({0} >> 1)",
        "({0} / (({0} & 7) + 1))",
    ],
    "uint": [*WHOLE_RULES, "{type}({ints})", "({0} / ({0} | 1u))", "({0} % ({uint} | 1u))", "{type}(abs({floats}))"],
    "bool": ["{type}({ints} & 1)", "{type}({floats})"],
}
COMPARISONS = ["lessThan({floats}, {floats})", "greaterThanEqual({ints}, {ints})", "notEqual({0}, {0})", "not({0})"]
RULES = {
    "float": [
        *["probe({vec3})"] * 3,
        "wrap(dot({vec3}, {vec3}))",
        "wrap(determinant({mat2}))",
        "wrap(determinant({mat3}))",
    ],
    "bool": [
        *(f"({{{kind}}} {test} {{{kind}}})" for kind in ("float", "int", "uint") for test in ("<", ">=")),
        *(f"({{bool}} {operator} {{bool}})" for operator in ("&&", "||", "^^")),
        *("(!{bool})", "any({bvec3})", "all({bvec2})", "({vec2} != {vec2})", "({Pair} == {Pair})"),
    ],
    "vec2": ["wrap({mat2} * {vec2})", "wrap({vec3} * {mat2x3})", "vec2({vec4})"],
    "vec3": [
        "wrap(cross({vec3}, {vec3}))",
        "wrap({vec3} * {mat3})",
        "wrap({mat2x3} * {vec2})",
        "vec3({float}, {vec2})",
    ],
    "vec4": ["vec4({mat2})", "vec4({vec2}, {bool}, {vec3})"],
    "mat2": ["wrap({0} * {0})", "transpose({0})", "mat2({mat3})", "mat2({vec4})", "wrap(matrixCompMult({0}, {0}))"],
    "mat3": ["wrap({0} * {0})", "transpose({0})", "mat3({mat2x3})", "mat3({float})", "wrap({0} - {float})"],
    "mat2x3": ["wrap({mat3} * {0})", "wrap(outerProduct({vec3}, {vec2}))", "(-{0})"],
} | {f"bvec{size}": COMPARISONS for size in (2, 3, 4)}

OPENING = """struct Pair { vec2 place; int marks[3]; bool flag; };
uniform int knob = 3;
uniform vec2 dial = vec2(-2, 5);
uint digest = 0u;
#define WRAP(T) T wrap(T x) { return mod(x, 32.) - 16.; }
WRAP(float) WRAP(vec2) WRAP(vec3) WRAP(vec4)
mat2 wrap(mat2 m) { return mat2(wrap(m[0]), wrap(m[1])); }
mat3 wrap(mat3 m) { return mat3(wrap(m[0]), wrap(m[1]), wrap(m[2])); }
mat2x3 wrap(mat2x3 m) { return mat2x3(wrap(m[0]), wrap(m[1])); }
bool stir(int value) { digest = digest * 31u + uint(value); return (value & 1) == 0; }
float probe(vec3 p) { for (int i = 0; i < (int(p.z) & 3); i++) p.x = wrap(p.x * 3. + p.y); return p.x; }
"""
DEEPEST = 3


def parts_of(name, kind):
    """Each scalar of a variable."""
    if kind in MEMBERS:
        return [part for member, inner in MEMBERS[kind].items() for part in parts_of(f"{name}.{member}", inner)]
    if kind in ELEMENTS:
        return [part for i in range(ELEMENTS[kind][1]) for part in parts_of(f"{name}[{i}]", ELEMENTS[kind][0])]
    return [name]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.variables = []  # in scope: name, type, and whether it may be written
        self.functions = []  # name, result type, and each parameter's qualifier and type
        self.names = 0
        self.result = None
        self.loops = 0

    def chance(self, probability):
        return self.random.random() < probability

    def declare(self, kind, writable=True):
        self.names += 1
        self.variables.append((f"v{self.names}", kind, writable))
        return f"v{self.names}"

    def step_into(self, text, kind, depth):
        """A member, element or swizzle, with its type."""
        if kind in MEMBERS:
            member, inner = self.random.choice(list(MEMBERS[kind].items()))
            return f"{text}.{member}", inner
        inner, count = ELEMENTS[kind]
        if "vec" in kind and self.chance(0.7):
            size = self.random.randint(1, count)
            letters = "".join(self.random.sample("xyzw"[:count], size))
            return f"{text}.{letters}", f"{VECTORS[inner]}{size}" if size > 1 else inner
        varies = depth > 0 and self.chance(0.5)
        index = f"{self.expression('uint', 0)} % {count}u" if varies else self.random.randrange(count)
        return f"{text}[{index}]", inner

    def place(self, wanted, depth, variables):
        """A variable or part of one, of the wanted type if there is one, with its type; or None."""
        for _ in range(12 if variables else 0):
            text, kind, _ = variables[-1 - int(len(variables) * self.random.random() ** 2)]
            while kind != wanted and kind not in VECTORS and (wanted or self.chance(0.6)):
                text, kind = self.step_into(text, kind, depth)
            if wanted in (None, kind):
                return text, kind
        return None

    def writable(self):
        return [variable for variable in self.variables if variable[2]]

    def construct(self, kind, depth):
        if kind in VECTORS:
            number = self.random.randint(-9, 9)
            return {"float": f"({number}.)", "int": f"({number})", "uint": f"{abs(number)}u"}.get(
                kind, str(number > 0).lower()
            )
        inner = MEMBERS[kind].values() if kind in MEMBERS else [ELEMENTS[kind][0]] * ELEMENTS[kind][1]
        return f"{kind}({', '.join(self.expression(part, depth - 1) for part in inner)})"

    def expression(self, kind, depth=2):
        if depth <= 0 or self.chance(0.2):
            found = self.place(kind, depth, self.variables) if self.chance(0.9) else None
            return found[0] if found else self.construct(kind, depth)
        scalar, size = ELEMENTS[kind] if "vec" in kind else (kind, 1)
        rules = [*SCALAR_RULES.get(scalar, []), *RULES.get(kind, []), "({bool} ? {0} : {0})"]
        alike = {f"{other}s": f"{prefix}{size}" if size > 1 else other for other, prefix in VECTORS.items()}
        text, *holes = self.random.choice(rules).split("{")
        for name, rest in (hole.split("}") for hole in holes):
            text += kind if name == "type" else self.expression((alike | {"0": kind}).get(name, name), depth - 1)
            text += rest
        return text

    def condition(self):
        effect = f" {self.random.choice(['&&', '||'])} stir({self.expression('int', 1)})" if self.chance(0.3) else ""
        return self.expression("bool") + effect

    def declaration(self):
        kind = self.random.choice(TYPES)
        value = self.expression(kind, 3)
        return f"{kind} {self.declare(kind)} = {value};"

    def assignment(self):
        target, kind = self.place(None, 1, self.writable())
        is_whole = kind in ("int", "uint") or kind[:4] in ("ivec", "uvec")
        if is_whole and self.chance(0.2):
            return self.random.choice([f"{target}++;", f"--{target};"])
        operator = self.random.choice(["", "+", "*", "^"]) if is_whole else ""
        return f"{target} {operator}= {self.expression(kind)};"

    def call(self):
        if not self.functions or self.loops > 1:
            return self.assignment()
        name, result, parameters = self.random.choice(self.functions)
        text, arguments, unused = "", [], self.writable()
        for qualifier, kind in parameters:
            found = self.place(kind, 0, unused) if qualifier else (self.expression(kind, 1), kind)
            if not found:
                value = self.expression(kind, 1)
                found = self.declare(kind), kind
                text += f"{kind} {found[0]} = {value}; "
            arguments.append(found[0])
            # Results are copied out in no set order, so no two go to one variable.
            unused = [variable for variable in unused if not found[0].startswith(variable[0])]
        return f"{text}{result} {self.declare(result)} = {name}({', '.join(arguments)});"

    def probe(self):
        return f"stir(int(probe({self.expression('vec3', 1)})));"

    def branch(self, depth):
        text = f"if ({self.condition()}) {self.block(depth)}"
        return text + f" else {self.block(depth)}" if self.chance(0.5) else text

    def switch(self, depth):
        labels = self.random.sample(["case 0", "case 1", "case 3", "default"], self.random.randint(2, 4))
        cases = (f"{label}: {self.block(depth)}{' break;' * self.chance(0.6)}\n" for label in labels)
        return f"switch ({self.expression('int', 1)} & 3) {{\n{''.join(cases)}}}"

    def loop(self, depth):
        trips = self.random.choice(["2", "3", "knob", f"({self.expression('int', 1)} & 3)"])
        counter = self.declare("int", writable=False)
        test = f"{counter}++ < {trips}" + (f" && ({self.condition()})" if self.chance(0.2) else "")
        self.loops += 1
        body = self.block(depth)
        self.loops -= 1
        self.variables.pop()
        return self.random.choice(
            [
                f"for (int {counter} = 0; {counter} < {trips}; {counter}++) {body}",
                f"int {counter} = 0; while ({test}) {body}",
                f"int {counter} = 0; do {body} while ({test});",
            ]
        )

    def early_exit(self):
        exits = [f"return {self.expression(self.result, 1)};", *["break;", "continue;"] * 2 * bool(self.loops)]
        return f"if ({self.expression('bool')} && {self.expression('bool')}) {self.random.choice(exits)}"

    def statement(self, depth):
        if depth < DEEPEST and self.chance(0.3):
            return self.random.choice([self.branch, self.branch, self.loop, self.loop, self.switch])(depth + 1)
        kinds = [self.declaration, self.assignment, self.assignment, self.call, self.early_exit, self.probe]
        return self.random.choice(kinds)()

    def observe(self, variables):
        return "".join(f"stir(int({part}));" for name, kind, _ in variables for part in parts_of(name, kind))

    def block(self, depth, count=None, ending=lambda: ""):
        scope = len(self.variables)
        statements = [self.statement(depth) for _ in range(count or self.random.randint(1, 3))]
        statements += [self.observe(self.variables[scope:]), ending()]
        del self.variables[scope:]
        return "{\n" + "\n".join(filter(None, statements)) + "\n}"

    def function(self, name, result, parameters, count):
        scope = len(self.variables)
        heading = ", ".join(f"{qualifier}{kind} {self.declare(kind)}" for qualifier, kind in parameters)
        self.result = result
        body = self.block(0, count, lambda: f"return {self.expression(result)};")
        del self.variables[scope:]
        self.functions.append((name, result, parameters))
        return f"{result} {name}({heading}) {body}\n"

    def program(self):
        text = OPENING
        for kind in self.random.sample(TYPES, 2):
            value = self.expression(kind, 0)
            text += f"{kind} {self.declare(kind)} = {value};\n"
        globals_ = list(self.variables)
        self.variables += [("knob", "int", False), ("dial", "vec2", False)]
        for index in range(2):
            parameters = [(self.random.choice(["", "inout "]), self.random.choice(TYPES)) for _ in range(2)]
            text += self.function(f"helper{index}", self.random.choice(TYPES), [("", "int"), *parameters], 3)
        text += self.function("work", "int", [("", "vec3"), ("", "ivec3"), ("", "uint")], 6)
        return (
            f"{text}float sdf(vec3 p) {{\n"
            "stir(work(p, ivec3(p.yz, probe(p)), uint(int(dot(p, vec3(1, 33, 1089))))));\n"
            "stir(int(probe(p.zxy)));\n"
            f"{self.observe(globals_)}\n"
            "return float(digest * 2654435761u >> 8);\n}\n"
        )


def random_program(seed):
    """A scene whose `sdf` is a digest of all that it computes, at points of whole numbers from -16 to 16."""
    return Generator(seed).program()

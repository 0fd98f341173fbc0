"""A small file of each layout of parameters, and of each kind that is refused."""

import json

BILOG = "title\n\n   1   2\n   2\n" + "".join(
    f"{name:8}MATHS   "
    + "".join(f"{x:10.5f}" for x in (-a * b, 0.1, a, 0.02, b, 0.05, 0.5, 0, c, c / 10, 0, 0, 0))
    + "   110\n"
    for name, a, b, c in [("E01", 0.6, -100.25, 0.2), ("E02", 1, 1, 0)]
)
PARSCALE = """\
title
title
TEST        1    2    3    0    1
    2
GROUP 01
BLOCK       30001   2.00000   0.10000   0.50000   0.05000   0.00000   0.00000
BLOCK       30002   1.00000   0.10000   1.00000   0.05000   0.00000   0.00000
   0.80000  -0.80000   0.00000
   0.02000   0.02000   0.00000
"""
WINSTEPS = """\
; ITEM  a test
;ENTRY MEASURE ST   COUNT    SCORE MODLSE G M R NAME
     1    -.81  1  1000.0    870.0    .11 1 R . Item 1
;    2     .00 -3      .0       .0    .00 1 R . Item 2
"""
PY_IRT = {"irt_model": "4pl", "diff": [0.5], "disc": [2], "lambdas": [0.9], "item_ids": {"0": "x"}, "subject_ids": {}}
OFFSETS = "id,b,d1,d2\nx,0.5,1,-1"

LAYOUTS = {
    "plain": ("t.csv", "Item,Discrimination (a),IRT b,Guess\nx,1.2,1,0.2", {}, "3pl", {"a": 1.2, "b": 1, "c": 0.2}),
    "chinese": ("t.csv", "题号,区分度a,难度参数,猜测参数(c)\nx,1.2,1,0.2", {}, "3pl", {"a": 1.2, "b": 1, "c": 0.2}),
    "mapped": ("t.csv", "b,b new\n1,2", {"columns": {"b": "B NEW"}}, "rasch", {"b": 2}),
    "mapped list": ("t.csv", "p,q\n1,2", {"columns": {"steps": "q,p"}}, "pcm", {"steps": (2, 1)}),
    "words for difficulty": ("t.csv", "difficulty,b\nhard,2", {}, "rasch", {"b": 2}),
    "r table": ("t.txt", '"a"\t"b"\n"x"\t1.5\t0.5', {}, "2pl", {"a": 1.5, "b": 0.5}),
    "spaces": ("t.txt", '"a" "b"\n"Q 1" 1.5 0.5', {}, "2pl", {"a": 1.5, "b": 0.5}),
    "ltm": ("t.csv", ",Gussng,Dffclt,Dscrmn\nx,0.2,1,1.2", {}, "3pl", {"a": 1.2, "b": 1, "c": 0.2}),
    "stacked": ("t.csv", "id,a,b\nx,1,2\n\nPart 2\nid,a,step1,step2\ny,1,0,1", {}, "2pl", {"a": 1, "b": 2}),
    "two-row header": ("t.csv", "id,Slope,,Location,\n,Est,SE,Est,SE\nx,1,0.1,2,0.2", {}, "2pl", {"a": 1, "b": 2}),
    "options": ("t.csv", "A,B,C,D,Answer,Difficulty\n3,4,7,8,B,-1", {}, "rasch", {"b": -1}),
    "option shares": ("t.csv", "A,B,C,Measure\n0.6,0.3,0.1,-1\n0.2,0.5,0.3,1", {}, "rasch", {"b": -1}),
    "stray control character": ("t.csv", "b\n1\x1d", {}, "rasch", {"b": 1}),
    "positions": ("t.csv", "a,b1,b2\n2,-1,1", {"model": "grm"}, "grm", {"a": 2, "thresholds": (-1, 1)}),
    "steps and their mean": ("t.csv", "b,step1,step2\n1,0,2", {}, "pcm", {"steps": (0, 2)}),
    "minus": ("t.csv", OFFSETS, {"step_sign": "minus"}, "pcm", {"steps": (-0.5, 1.5)}),
    "pisa": ("t.csv", OFFSETS, {"preset": "pisa"}, "pcm", {"steps": (1.5, -0.5)}),
    "pisa zeros": ("t.csv", "b,d1,d2\n0.5,0,0", {"preset": "PISA"}, "rasch", {"b": 0.5}),
    "naep": ("t.csv", "NAEPid,subtest,a,b,c,d1,d2\nx,s,1,0.5,NA,1,-1", {}, "gpcm", {"a": 1, "steps": (-0.5, 1.5)}),
    "mirt": ("t.csv", '"","a1","d","g","u"\n"x",5.742,-2.248,0,1', {}, "2pl", {"a": 5.742, "b": 0.391501}),
    "mirt graded": ("t.csv", ",a1,d1,d2,ak0,d0\nx,2,2,-1,NA,NA", {}, "grm", {"a": 2, "thresholds": (-1, 0.5)}),
    "mirt gpcm": ("t.csv", ",a1,ak0,ak1,ak2,d0,d1,d2\nx,2,0,1,2,0,2,1", {}, "gpcm", {"a": 2, "steps": (-1, 0.5)}),
    "mirt list": ("t.csv", ",items.a1,items.d,items.g,items.u,means,F1\nx,1,2,0,1,0,4", {}, "2pl", {"a": 1, "b": -2}),
    "tam": ("t.csv", "item,alpha,beta,tau.Cat1,tau.Cat2\nx,1,1,-2,2", {}, "gpcm", {"a": 1, "steps": (-1, 3)}),
    "tam item": (
        "t.csv",
        "item,AXsi_.Cat1,AXsi_.Cat2,B.Cat1.Dim1,B.Cat2.Dim1\nx,-2,4,2,4",
        {},
        "gpcm",
        {"a": 2, "steps": (-1, 3)},
    ),
    "tam 3pl": (
        "t.csv",
        "item,N,M,est.guess,guess,AXsi_.Cat1,B.Cat1.Dim1\nx,800,0.7,1,0.25,-1,2",
        {},
        "3pl",
        {"a": 2, "b": -0.5, "c": 0.25},
    ),
    "tam rasch": ("t.csv", ",item,alpha,beta\n1,x,1,-0.7\n2,y,1,0.2", {}, "rasch", {"b": -0.7}),
    "mirt pcm": ("t.csv", ",a1,ak0,ak1,ak2,d0,d1,d2\nx,1,0,1,2,0,2,1\ny,1,0,1,2,0,1,1", {}, "pcm", {"steps": (-2, 1)}),
    "mirt write.table": ("t.txt", '"a1" "d" "g" "u"\n"x" 1.5 0.75 0 1', {}, "2pl", {"a": 1.5, "b": -0.5}),
    "mirt whole": ("t.csv", ",items.a,items.b,items.g,items.u,means,F1\nx,2,1,0,1,0,1", {}, "2pl", {"a": 2, "b": 1}),
    "ltm intercepts": ("t.csv", ",(Intercept),z1\nx,1,2", {}, "2pl", {"a": 2, "b": -0.5}),
    "ltm rasch": ("t.csv", ",beta.i,beta\nx,1,0.8", {}, "2pl", {"a": 0.8, "b": -1.25}),
    "ltm tpm": ("t.csv", ",c.i,beta.1i,beta.2i\nx,0.2,1,2", {}, "3pl", {"a": 2, "b": -0.5, "c": 0.2}),
    "ltm grm": ("t.csv", ",Extrmt1,Extrmt2,Dscrmn\nx,-1,1,2", {}, "grm", {"a": 2, "thresholds": (-1, 1)}),
    "ltm gpcm": ("t.csv", ",Catgr.1,Catgr.2,Dscrmn\nx,1,-1,2", {}, "gpcm", {"a": 2, "steps": (1, -1)}),
    "erm": ("t.csv", ",beta\nbeta I1,1.2", {}, "rasch", {"b": -1.2}),
    "catr rsm": ("t.csv", ",lambdaj,delta1,delta2\n1,0.5,-1,2", {}, "pcm", {"steps": (-0.5, 2.5)}),
    "step 0": ("t.csv", "a,step0,step1,step2\n2,0,-0.4,0.7", {}, "gpcm", {"a": 2, "steps": (-0.4, 0.7)}),
    "padding": ("t.csv", "a,step1,step2,step3\n2,-1,.7,0", {"zeros": "padding"}, "gpcm", {"a": 2, "steps": (-1, 0.7)}),
    "real zero": ("t.csv", "step1,step2\n-0.4,0\n0.3,", {}, "pcm", {"steps": (-0.4, 0)}),
    "statistics": (
        "t.csv",
        "a,b,N,Year,Infit MNSQ,S-X2,p-value,Point biserial,Alpha if deleted\n2,1,512,2024,1.02,12.3,0.4,0.31,0.8",
        {},
        "2pl",
        {"a": 2, "b": 1},
    ),
    "the rest": ("t.csv", "b,gamma,kappa\n1,0.2,0.7", {"rest_meta": True}, "rasch", {"b": 1}),
    "catr": ("t.txt", "a\tb\tc\td\n2\t1\t0.2\t0.9", {"preset": "catr"}, "4pl", {"a": 2, "b": 1, "c": 0.2, "u": 0.9}),
    "catr gpcm": ("t.txt", "\talphaj\tdeltaj1\tdeltaj2\nx\t2\t1\t-1", {}, "gpcm", {"a": 2, "steps": (1, -1)}),
    "testdesign": (
        "t.csv",
        "ID,MODEL,PAR1,PAR2,PAR3\nx,GPC,2,0,0.2\ny,3PL,2,0,0.2",
        {},
        "gpcm",
        {"a": 2, "steps": (0, 0.2)},
    ),
    "promis": ("t.csv", "item_id,item_model,a,cb1,cb2\nx,GR,4,0,1", {}, "grm", {"a": 4, "thresholds": (0, 1)}),
    "flexmirt": (
        "t.txt",
        "1\tx\t1\t1\t1\t2\t-1.0381591\t-1.1151547\t0.7627842",
        {},
        "3pl",
        {"a": 0.762784, "b": 1.461953, "c": 0.261505},
    ),
    "flexmirt graded": (
        "t.txt",
        "1\tx\t1\t1\t2\t3\t2\t-1\t2\n0\tG\t1\t1\t0\t0\t1",
        {},
        "grm",
        {"a": 2, "thresholds": (-1, 0.5)},
    ),
    "flexmirt gpcm": ("t.txt", "1\tx\t1\t1\t3\t3\t0\t1\t0\t2\t0\t0.5\t1.5", {}, "gpcm", {"a": 2, "steps": (-1, 0.5)}),
    "bilog": ("t.PAR", BILOG, {"D": 1.7}, "3pl", {"a": 0.6, "b": -100.25, "c": 0.2}),
    "parscale": ("t.PAR", PARSCALE, {"D": 1}, "grm", {"a": 2, "thresholds": (-0.3, 1.3)}),
    "winsteps": ("t.txt", WINSTEPS, {}, "rasch", {"b": -0.81}),
    "winsteps csv": ("t.csv", '; ITEM\n";ENTRY","MEASURE","ST","COUNT","SCORE"\n1,.5,1,9,4', {}, "rasch", {"b": 0.5}),
    "py-irt": ("t.json", json.dumps(PY_IRT), {}, "4pl", {"a": 2, "b": 0.5, "c": 0, "u": 0.9}),
}

REFUSALS = {
    "sign": ("t.csv", OFFSETS, {}, "--step-sign"),
    "location and steps": ("t.csv", "b,Step 1,Step 2\n0.5,1,-1", {}, "--step-sign"),
    "model": ("t.csv", "a,b1,b2\n2,-1,1", {}, "--model gpcm"),
    "d": ("t.csv", "a,b,c,d\n1,0,0.2,1", {}, "--map u=d"),
    "two difficulties": ("t.csv", "b,difficulty\n1,2", {}, "--map b=difficulty"),
    "lookalike": ("t.csv", "a,b,guess rate\n1,2,0.2", {}, "'guess rate' may be a parameter"),
    "loadings": ("t.csv", "item,loading,threshold\nx,0.7,0.3", {}, "Factor loadings"),
    "easiness": ("t.csv", "item,slope,easiness\nx,0.7,0.3", {}, "--map intercept="),
    "intercept c": ("t.csv", "a,c,b\n1.2,0.6,-0.5\n0.9,0.27,-0.3", {}, "--map intercept=c"),
    "rasch thresholds": ("t.csv", "threshold 1,threshold 2\n-1,1", {}, "--model gpcm"),
    "zeros": ("t.csv", "a,step1,step2\n2,-0.4,0.7\n2,0.3,0", {}, "--zeros padding"),
    "first step zero": ("t.csv", "a,step1,step2\n2,0,0.7\n2,0,0.3", {}, "--zeros padding"),
    "classical zero": ("t.csv", "Difficulty,Discrimination\n.85,.3\n0,0\n.3,.2", {}, "classical"),
    "classical percent": ("t.csv", "Difficulty,Discrimination\n85,.3\n40,.2", {}, "classical"),
    "stated constant": ("t.csv", "Skalierungskonstante 1,702\na,b\n1,0", {}, "--D 1.702"),
    "constant in a cell": ("t.csv", "a,b\n1,0\nScaling constant,1.7", {}, "--D 1.7"),
    "normal metric": ("t.csv", "a,b\n1,0\nSlopes are on the normal metric", {}, "--D 1.7"),
    "pisa slopes": ("t.csv", "a,b,d1,d2\n1.1,0.5,1,-1", {"preset": "pisa"}, "up to 2012"),
    "mirt 5pl": ("t.csv", ",a1,d,g,u,logS\nx,1,1,0,1,-0.9", {}, "5PL"),
    "mirt rsm": ("t.csv", ",a1,b1,b2,c\nx,1,-1,1,0", {}, "rsm"),
    "erm categories": ("t.csv", ",beta\nbeta I1.c1,1.2", {}, "thresholds(fit)"),
    "winsteps rating": ("t.txt", WINSTEPS.replace(" .11", " .04"), {}, "rating scale"),
    "winsteps doubled": ("t.txt", WINSTEPS.replace(" .11", " .22"), {}, "rescaled"),
    "spss": ("t.sav", "$FL2@(#) IBM SPSS\0\0\2", {}, "SPSS"),
    "moodle xml": ("t.xml", '<?xml version="1.0"?>\n<quiz>\n<question type="essay">: :', {}, "Moodle XML"),
    "qti": ("t.zip", "PK\3\4\0\0imsmanifest.xml", {}, "QTI"),
    "conquest": (
        "t.shw",
        f"{'=' * 80}\nConQuest: Generalised Item Response\nSUMMARY OF THE ESTIMATION",
        {},
        "ConQuest",
    ),
    "no header": ("t.csv", "x,1,2", {}, "No header names a parameter"),
    "no such column": ("t.csv", "b,lokation\n1,2", {"columns": {"a": "location"}}, "Did you mean 'lokation'"),
    "split number": ("t.csv", "id,b\nx,0,5", {}, "t.csv:2: This row has 3 cells"),
    "gap": ("t.csv", "step1,step2,step3\n1,,2\n1,2,3", {}, "Fill the gap"),
    "text": ("t.csv", "id,b\nx,1\ny,high", {}, "t.csv:3: item y: b is 'high'"),
    "impossible": ("t.csv", "title\n\nid,b,c\nx,1,20", {}, "t.csv:4: item x: c is 20"),
    "no slope": ("t.csv", "a,b\n1,0\nNA,0", {}, "t.csv:3: item 2: It has no slope"),
    "classical": ("t.csv", "Difficulty,Discrimination\n.85,.3\n.5,.4\n.3,.2", {}, "classical"),
    "stated D": ("t.csv", "Parameters (D = 1.7)\na,b\n1,0", {}, "--D 1.7"),
    "repeat": ("t.csv", "id,b\nx,1\nx,2", {}, "also on line 2"),
    "open quote": ("t.csv", 'id,b,stem\nx,1,"a\ny,2,b', {}, "t.csv:2: this row cannot be read"),
    "dimensions": ("t.csv", ",a1,a2,d\nx,1,1,0", {}, "Multidimensional"),
    "nominal": ("t.csv", ",a1,ak0,ak1,ak2,d0,d1,d2\nx,2,0,1.4,2,0,2,1", {}, "nominal"),
    "xsi": ("t.csv", ",xsi,se.xsi\nx_Cat1,1,0.1", {}, "export $item"),
    "flexmirt dimensions": ("t.txt", "1\tx\t1\t2\t2\t2\t0.5\t1\t1", {}, "Multidimensional"),
    "irtpro": ("t-prm.txt", "x\t1\t2\t2\t1.5\t0.3\t-0.2", {}, "IRTPRO"),
    "bilog D": ("t.PAR", BILOG, {}, "--D"),
    "bilog shifted": ("t.PAR", BILOG.replace("  60.15000", "   6.15000"), {"D": 1}, "shifted"),
    "parscale D": ("t.PAR", PARSCALE, {}, "--D"),
    "parscale code": ("t.PAR", PARSCALE.replace("2    3", "2    7"), {"D": 1}, "model code 7"),
    "winsteps scores": ("t.txt", WINSTEPS.replace(" 870", "1870"), {}, "SFILE"),
    "winsteps units": ("t.txt", WINSTEPS.replace(" .11", "1.10"), {}, "USCALE"),
    "py-irt dimensions": ("t.json", json.dumps(PY_IRT | {"disc": [[1, 2]]}), {}, "Multidimensional"),
    "options for yaml": ("t.yaml", "- b: 0", {"D": 1.7}, "do not apply"),
    "not a workbook": ("t.xlsx", "id,b", {}, "cannot be read"),
}

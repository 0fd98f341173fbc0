"""The presets, each of which describes the table of item parameters from one known program or study.

A pattern is a regular expression for a header, in which # stands for any number. It must match the whole header after
`normalize_header`, which turns 'tau.Cat1' into tau_cat_1. A field that ends in _#, such as `steps_#`, has several
columns, which are ordered by the numbers in their headers.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from icc_report.internal import ITEM_FIELDS


class Preset(NamedTuple):
    """How to recognise and read one kind of table."""

    name: str
    title: str
    # Sets of headers, any of which identifies the table. Without any, the user must pass --preset.
    signatures: Sequence[Sequence[str]] = ()
    columns: Mapping[str, str] = {}  # patterns by field, which are tried before `ANY_TABLE`
    followers: Mapping[str, str] = {}  # {x: y} means that the column after field x holds y, whatever its header
    ignored: Sequence[str] = ()  # headers as typed, in lower case
    id_prefix: str = ""  # the text that the program puts before each id, which also identifies the table
    complete: bool = False  # if so, an unrecognised column is never a parameter, and the user is not asked about it
    refused: Mapping[str, str] = {}  # patterns of unsupported headers, each with its message
    refused_ids: Mapping[str, str] = {}  # the same for ids
    settings: Mapping[str, object] = {}  # top-level keys of the bank
    item_fields: Mapping[str, object] = {}  # fields that every item gets
    step_sign: str | None = None
    model: str | None = None  # the model of items with columns such as b1, b2…, if no column names one
    scale_from: Sequence[str] = ()  # the headers that name the scale, if their values vary
    verbatim: bool = False  # whether text is kept exactly as written, even NA and 7.0
    merged_headers: bool = False  # whether a header spans a value and its error, and the ids have no header


A = "a|slope|discrimination|discrim|disc|dscrmn|alpha|区分度|区分|斜率"
B = "b|difficulty|diff|dffclt|measure|location|beta|threshold|难度|位置"
C = "c|g|guess|guessing|pseudo_guessing|gussng|(pseudo_)?chance|lower_asymptote|猜测|猜测度|猜测率|下渐近线"
U = "u|upper_asymptote|上渐近线"

# If two columns match one field, such as the id or the topic, the earlier spelling in its pattern is preferred.
ANY_TABLE = {
    **{name: f"({words})(_({words}))?" for name, words in {"a": A, "b": B, "c": C, "u": U}.items()},
    "intercept": "intercept|截距",
    "steps_#": "(steps?|步骤?|步骤难度)_#",
    "thresholds_#": "(thresholds?|阈值)_#",
    "positions_#": f"({B}|cb|delta)_#",
    "offsets_#": "(d|tau)_#",
    "id": "id|item_id|question_id|item_code|item_name|题号|题目编号|试题编号|项目编号|编号|"
    "item_no|item_number|item|items|name|label|code",
    "model": "model|item_model|模型",
    "scale": "scale|subscale|subtest|test|dimension|subject|量表|分量表|维度|测验|科目",
    "topic": "topic|content_area|content_domain|domain|content|strand|主题|知识点|内容领域",
    "stem": "stem|item_text|question_text|question|text|题干|题目内容|题目",
    "key": "key|answer_key|correct_answer|answer|答案|正确答案",
    "option_count": "option_count|options|n_options|number_of_options|选项数",
    "image": "image",
    "alt": "alt",
    "scaling_constant": "scaling_constant|量尺常数",
    "kind": "kind",
    "population_mean": "population_mean",
    "population_sd": "population_sd",
}

MULTIDIMENSIONAL = "Multidimensional models are not supported"

PRESETS = [
    Preset(
        "icc-report",
        "A table written by icc-report",
        signatures=[["scaling_constant", "population_sd", "peak_information"]],
        columns={
            **{name: name for name, declared in ITEM_FIELDS.items() if declared.kind != "special"},
            "accepted_flags": "accepted_flags",
            "ignore": ".+_(standardized|number|label|text)|expected_percent|peak_.+|flags|evidence_.+|"
            "flag_levels|finding_.+|current_key|suggested_key|decision|note|reviewer|decided_at|fingerprint",
        },
        complete=True,
        verbatim=True,
    ),
    Preset(
        "mirt",
        "mirt coefficients",
        signatures=[["(items_)?a_1", "(items_)?(d|[bcd]_#)"], ["items_.+", "means"], ["omega", "xi_1"]],
        columns={
            "a": "(items_)?(a|a_1)",
            "b": "(items_)?b",
            "c": "(items_)?g",
            "u": "(items_)?u",
            "intercept": "(items_)?d",
            "base": "(items_)?d_0",
            "intercepts_#": "(items_)?d_#",
            "scoring_#": "(items_)?ak_#",
            "positions_#": "(items_)?b_#",
            "population_mean": "means",
            "population_variance": "f_1|cov",
        },
        followers={"population_mean": "population_variance"},  # its header is the factor's name
        refused={
            "(items_)?c_#": "mirt's nominal model is not supported",
            "(items_)?a_2": MULTIDIMENSIONAL,
            "(items_)?c": "mirt's rsm, grsm and gpcmIRT types are not supported. Fit Rasch, graded or gpcm",
            "(items_)?logs": "mirt's 5PL is not supported",
            "(items_)?t_#": "mirt's ggum is not supported",
            "(items_)?omega": "mirt's monopoly type is not supported",
        },
    ),
    Preset(
        "tam",
        "TAM item parameters",
        signatures=[["tau_cat_#|axsi_cat_#|se_xsi"]],
        columns={
            "a": "alpha|b_cat_1_dim_1",
            "offsets_#": "tau_cat_#",
            "sums_#": "axsi_cat_#",
            "scoring_#": "b_cat_#_dim_1",
        },
        ignored=["xsi.item", "est.guess"],
        refused={".+_dim_2": MULTIDIMENSIONAL, "xsi": "TAM's $xsi table is not supported: export $item"},
        complete=True,
        step_sign="plus",
    ),
    Preset(
        "ltm",
        "ltm coefficients",
        signatures=[["dscrmn"], ["intercept", "z_1"], ["beta_i", "beta"], ["beta_1_i", "beta_2_i"], ["beta_2", "beta"]],
        columns={
            "a": "dscrmn|z_1|beta|beta_2_i",
            "c": "c_i",
            "intercept": "beta_i|beta_1_i",
            "thresholds_#": "extrmt_#",
            "steps_#": "catgr_#",
            "ignore": "p_x_1_z_0",
        },
        refused={
            ".*z_2.*": MULTIDIMENSIONAL,
            "i_z_1_.+": "ltm's nonlinear terms are not supported",
            "beta_#": "Fit ltm's grm with IRT.param=TRUE or, if the table is not ltm's, pass --preset table",
        },
    ),
    Preset(
        "erm",
        "eRm easiness parameters",
        signatures=[["beta|x"]],
        columns={"intercept": "beta|x"},
        id_prefix="beta ",
        refused_ids={r".*\.c\d+": "eRm's category parameters are not supported. Export thresholds(fit) as a table."},
    ),
    Preset(
        "catr",
        "catR item bank",
        signatures=[["alphaj", "(betaj|deltaj)_#|bj"], ["lambdaj", "delta_#"]],
        columns={
            "a": "alphaj",
            "b": "lambdaj",
            "u": "d",
            "thresholds_#": "betaj_#",
            "steps_#": "deltaj_#",
            "offsets_#": "delta_#",
            "topic": "group",
        },
        refused={"bj|alpha_#|c_#": "catR's MGRM and NRM matrices are not supported"},
        step_sign="plus",
    ),
    Preset(
        "testdesign",
        "TestDesign item pool",
        signatures=[["id", "model", "par_1"]],
        columns={"values_#": "par_#", "se_values_#": "se_#"},
        complete=True,
    ),
    Preset(
        "promis",
        "PROMIS item bank",
        signatures=[["item_model", "cb_1"]],
        settings={"kind": "survey"},
        model="grm",
    ),
    Preset(
        "timss",
        "TIMSS item parameters",
        signatures=[["slope_a[ij]", "location_b[ij]", "guessing_c[ij]"]],
        columns={"a": "slope_a[ij]", "b": "location_b[ij]", "c": "guessing_c[ij]", "offsets_#": r"step_#(_d[ij]_\d+)?"},
        settings={"D": 1.7},
        step_sign="minus",
        complete=True,
        merged_headers=True,
    ),
    Preset(
        "naep",
        "NAEP item parameters",
        signatures=[["naepid", "subtest"]],
        columns={"id": "naepid", "ignore": "source"},
        settings={"D": 1.7},
        step_sign="minus",
        scale_from=["subject", "year", "level", "assessmentcode", "accommodations", "subtest"],
    ),
    Preset(
        "pisa",
        "PISA item parameters, up to 2012",
        refused={A: "The preset is for cycles up to 2012, which have no slopes. Drop it, and pass --D and --step-sign"},
        step_sign="plus",
    ),
    Preset(
        "enem",
        "ENEM item table",
        signatures=[["co_item", "nu_a", "nu_b"]],
        columns={
            "id": "co_item",
            "a": "nu_a",
            "b": "nu_b",
            "c": "nu_c",
            "key": "tx_gabarito",
            "scale": "sg_area",
            "topic": "co_habilidade",
            "dropped": "in_item_aban",
            "reason": "tx_motivo_aban",
            "ignore": "co_posicao|tx_cor|co_prova|in_item_adaptado|tp_versao_digital",  # these describe a booklet
        },
        item_fields={"options": 5},
        complete=True,
    ),
    Preset("table", "A plain table"),
]

# What PAR1, PAR2… hold for each model. A list takes all the remaining columns.
POSITIONAL = {
    "rasch": ["b"],
    "2pl": ["a", "b"],
    "3pl": ["a", "b", "c"],
    "pcm": ["steps"],
    "gpcm": ["a", "steps"],
    "grm": ["a", "thresholds"],
}

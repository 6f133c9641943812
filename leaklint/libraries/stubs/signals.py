"""Libraries for signals, images, scans and videos: their filters, windows and augmentations."""

from leaklint.domain.siblings import Piece
from leaklint.libraries.series import pieces, signals, time
from leaklint.libraries.series.pieces import Slides
from leaklint.libraries.series.signals import Smooths
from leaklint.libraries.stub import Stub, each
from leaklint.libraries.tables import passing

_MODES = Smooths(modes=True)
_SCAN, _VIDEO = pieces.loads_whole(Piece.SLICE), pieces.loads_whole(Piece.FRAME)

DECOMPOSITIONS = (
    Stub(
        ("pywt",),
        {
            **each("wavedec mra swt", Smooths(parts=None)),
            "dwt": Smooths(parts=2),
            "cwt": Smooths(parts=2, modes=True),
            **each("waverec imra iswt idwt", signals.restores),
            "threshold": passing.keeps,
        },
    ),
    Stub(("PyEMD",), each("EMD EEMD CEEMDAN", signals.decomposer(_MODES))),
    Stub(("pyeemd",), each("emd eemd ceemdan", _MODES)),
    Stub(
        ("emd",),
        each("sift.sift ensemble_sift complete_ensemble_sift mask_sift", Smooths()),
        shadowed=True,
    ),
    Stub(("vmdpy",), {"VMD": Smooths(parts=3, modes=True)}, shadowed=True),
    Stub(("pykalman",), each("KalmanFilter UnscentedKalmanFilter", lambda call: signals.Tracker())),
    Stub(("ewtpy",), {"EWT1D": Smooths(parts=3)}),
)

INDICATORS = Stub(
    ("talib", "ta", "pandas_ta", "finta"),
    each("talib.* ta.* pandas_ta.* finta.*", time.indicates),
    shadowed=True,
)

RECORDINGS = (
    Stub(
        ("cv2",),
        {
            "VideoCapture": pieces.Capture,
            **each(
                """flip rotate warpAffine warpPerspective GaussianBlur blur medianBlur
                convertScaleAbs""",
                pieces.alters,
            ),
        },
    ),
    Stub(
        ("PIL",),
        each("ImageOps.mirror ImageOps.flip", pieces.alters),
        methods=each("rotate enhance", pieces.alters),
    ),
    Stub(
        ("skimage",),
        {
            **each("rotate warp swirl random_noise adjust_gamma gaussian", pieces.alters),
            "view_as_windows": Slides((1, "window_shape"), (2, "step")),
            "denoise_wavelet": Smooths(),
        },
    ),
    Stub(("patchify",), {"patchify": Slides((1, "patch_size"), (2, "step"), piece=Piece.PATCH)}),
    Stub(("librosa",), each("pitch_shift time_stretch", pieces.alters)),
    Stub(
        ("albumentations", "imgaug", "audiomentations", "nlpaug"),
        each("albumentations.* imgaug.* audiomentations.* nlpaug.*", pieces.augmenter),
    ),
    Stub(("nibabel",), {"load": _SCAN}, methods=each("get_fdata", passing.keeps)),
    Stub(("SimpleITK",), {"GetArrayFromImage": _SCAN}),
    Stub(("imageio",), {**each("get_reader mimread imiter", _VIDEO), "volread": _SCAN}),
    Stub(("skvideo", "decord"), each("vread vreader VideoReader", _VIDEO)),
    Stub(("nltk",), {"sent_tokenize": pieces.sentences}),
    Stub((), methods=each("split_text split_documents create_documents", pieces.chunks)),
    Stub(
        ("more_itertools",),
        {"windowed": Slides((1, "n"), (3, "step")), "sliding_window": Slides((1, "n"))},
    ),
)

STUBS = (*DECOMPOSITIONS, INDICATORS, *RECORDINGS)

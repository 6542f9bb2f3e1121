"""An author's logo, made into a picture that every format can hold."""

from io import BytesIO

from PIL import Image, ImageOps

from feltmath.errors import FileError
from feltmath.model.sheet_settings import Logo

MAX_PIXELS = 25_000_000
BOX = 900, 300  # in pixels. Every logo is fitted into this, so that none changes the layout of the page
CLEAR = 255, 255, 255, 0


def fitted(logo: Logo) -> bytes:
    if logo.picture is None:
        raise FileError(f"sheet.logo: {logo.fault}")
    try:
        given = Image.open(BytesIO(logo.picture), formats=["PNG", "JPEG"])
        if given.width * given.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        upright = (ImageOps.exif_transpose(given) or given).convert("RGBA")
        return _as_png(ImageOps.pad(upright, BOX, color=CLEAR, centering=(1, 0)))
    except Image.DecompressionBombError:
        raise FileError(f"sheet.logo: {logo.name} has more than the limit of {MAX_PIXELS:,} pixels") from None
    except (OSError, ValueError, SyntaxError):  # Pillow raises the last for a damaged PNG
        raise FileError(f"sheet.logo: {logo.name} cannot be read as a PNG or JPEG picture") from None


def blank() -> bytes:
    return _as_png(Image.new("RGBA", BOX, CLEAR))


def _as_png(picture: Image.Image) -> bytes:
    saved = BytesIO()
    picture.save(saved, "PNG")
    return saved.getvalue()

"""Encode the captions that name photos. Run it whenever they or the default encoder change."""

from safetensors.numpy import save_file

from goeswith.features.cached import SHIPPED_CAPTIONS, caption_key
from goeswith.features.describing.captions import CAPTIONS
from goeswith.features.encoders.choosing import caption_encoder
from goeswith.features.spec import DEFAULT_PHOTO_ENCODER, PhotoEncoderSpec

spec = PhotoEncoderSpec(DEFAULT_PHOTO_ENCODER)
save_file({caption_key(spec, CAPTIONS): caption_encoder(spec)(CAPTIONS)}, SHIPPED_CAPTIONS)

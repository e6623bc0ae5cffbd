"""Encode the captions that name photos. Run it whenever they or the default encoder change."""

from safetensors.numpy import save_file

from goeswith.attributes.captions import CAPTIONS
from goeswith.encoders.choice import caption_encoder
from goeswith.encoders.spec import DEFAULT_PHOTO_ENCODER, PhotoEncoderSpec
from goeswith.encoders.vectors import SHIPPED_CAPTIONS, caption_key

spec = PhotoEncoderSpec(DEFAULT_PHOTO_ENCODER)
save_file({caption_key(spec, CAPTIONS): caption_encoder(spec)(CAPTIONS)}, SHIPPED_CAPTIONS)

import umber from 'umber/vite';

export default { plugins: [umber()] };
